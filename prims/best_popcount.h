/* Compiles a host function once for each level of popcount instructions, and picks at run time. */
#pragma once

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Defines `name` from `name##_body`, which must be ALWAYS_INLINE. GCC's target_clones cannot select on
 * vector popcount. A sanitizer would see the same source in each copy, and takes minutes to compile them. */
#if defined(__x86_64__) && !defined(GMINE_SANITIZE)
#define WITH_BEST_POPCOUNT(type, name, parameters, arguments)                                                \
    __attribute__((target("avx512vpopcntdq,avx512vl,bmi,bmi2,popcnt"),                                       \
                   flatten)) static type name##_vector parameters                                            \
    {                                                                                                        \
        return name##_body arguments;                                                                        \
    }                                                                                                        \
    __attribute__((target("popcnt"), flatten)) static type name##_scalar parameters                          \
    {                                                                                                        \
        return name##_body arguments;                                                                        \
    }                                                                                                        \
    static type name parameters                                                                              \
    {                                                                                                        \
        if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl")) {               \
            return name##_vector arguments;                                                                  \
        }                                                                                                    \
        return __builtin_cpu_supports("popcnt") ? name##_scalar arguments : name##_body arguments;           \
    }
#else
#define WITH_BEST_POPCOUNT(type, name, parameters, arguments)                                                \
    static type name parameters                                                                              \
    {                                                                                                        \
        return name##_body arguments;                                                                        \
    }
#endif
