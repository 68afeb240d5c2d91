/* Gives changed .gmg bytes the right checksums again, so that they reach the checks behind those. */
#pragma once

#include <stdint.h>
#include <string.h>
#include <zlib.h>

static inline void reseal(void *file, size_t length)
{
    enum { BODY_CHECKSUM = 112, HEADER_CHECKSUM = 116, BODY = 120 };
    Bytef *bytes = file;
    if (length >= BODY) {
        uint32_t checksum = (uint32_t)crc32_z(0, bytes + BODY, length - BODY);
        memcpy(bytes + BODY_CHECKSUM, &checksum, sizeof checksum);
        checksum = (uint32_t)crc32(0, bytes, HEADER_CHECKSUM);
        memcpy(bytes + HEADER_CHECKSUM, &checksum, sizeof checksum);
    }
}
