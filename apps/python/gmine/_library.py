"""libgmine, and the prototypes of those functions in gmine.h that the package calls."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from importlib import resources

from ._errors import ArgumentError

ALL_SIZES = 0xFFFFFFFF
SCRATCH_SIZE = 32
SEVERITY_WARNING = 1

MessageCallback = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)
RowsCallback = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)


class Option(ctypes.Structure):
    _fields_ = (
        ("scope", c_char_p),
        ("name", c_char_p),
        ("flag", c_char_p),
        ("value_name", c_char_p),
        ("help", c_char_p),
        ("default_value", c_char_p),
        ("choices", POINTER(c_char_p)),
    )


def _declare(library: ctypes.CDLL, **prototypes: Sequence[type | None]) -> ctypes.CDLL:
    """Each prototype is the result's type, and then those of the arguments."""
    for name, (result, *arguments) in prototypes.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


_path = str(resources.files(__package__) / "libgmine.so")
_out = POINTER(c_void_p)
_strings = POINTER(c_char_p)

lib = _declare(
    ctypes.CDLL(_path),
    gmine_version=(c_char_p,),
    gmine_option_at=(POINTER(Option), c_size_t),
    gmine_check_options=(c_int, c_void_p, c_char_p, _strings),
    gmine_context_create=(c_int, _out),
    gmine_context_free=(None, c_void_p),
    gmine_context_error=(c_char_p, c_void_p),
    gmine_context_set=(c_int, c_void_p, c_char_p, c_char_p),
    gmine_context_load_config=(c_int, c_void_p, c_char_p),
    gmine_context_write_config=(c_int, c_void_p, c_void_p),
    gmine_context_on_message=(None, c_void_p, MessageCallback, c_void_p),
    gmine_list_devices=(c_int, c_void_p, _out),
    gmine_graph_load=(c_int, c_void_p, c_char_p, _strings, _out),
    gmine_graph_from_labelled_edges=(c_int, c_void_p, c_void_p, c_uint64, c_uint64, *[c_void_p] * 3, _strings, _out),
    gmine_collection_from_edges=(c_int, c_void_p, c_void_p, c_uint64, c_void_p, c_uint64, c_void_p, _strings, _out),
    gmine_graph_from_events=(c_int, c_void_p, c_void_p, c_uint64, c_uint64, c_void_p, _strings, _out),
    gmine_list_temporal=(c_int, c_void_p, c_char_p, _strings, RowsCallback, c_void_p, _out),
    gmine_collection_graphs=(c_int, c_void_p, _strings, _out),
    gmine_graph_edges=(c_int, c_void_p, _strings, _out),
    gmine_select_rows=(c_int, c_void_p, c_char_p, _strings, _out),
    gmine_graph_vertices=(c_int, c_void_p, _strings, _out),
    gmine_graph_save=(c_int, c_void_p, c_char_p),
    gmine_graph_free=(None, c_void_p),
    gmine_run=(c_int, c_void_p, c_char_p, _strings, _out),
    gmine_list_matches=(c_int, c_void_p, c_char_p, _strings, RowsCallback, c_void_p, _out),
    gmine_list_cliques=(c_int, c_void_p, c_uint, c_uint, _strings, RowsCallback, c_void_p, _out),
    gmine_table_plot=(c_int, c_void_p, c_void_p),
)

# These keep the interpreter's lock: beside a busy thread, winning it back would cost milliseconds a cell.
quick = _declare(
    ctypes.PyDLL(_path),
    gmine_context_cancel=(None, c_void_p),
    gmine_graph_vertex_id=(c_char_p, c_void_p, c_uint32, c_char_p),
    gmine_graph_vertex_label=(c_char_p, c_void_p, c_uint32, c_char_p),
    gmine_table_row_count=(c_size_t, c_void_p),
    gmine_table_column_count=(c_size_t, c_void_p),
    gmine_table_column_name=(c_char_p, c_void_p, c_size_t),
    gmine_table_u64_columns=(c_int, c_void_p, c_size_t, c_size_t, c_void_p),
    gmine_table_text=(c_char_p, c_void_p, c_size_t, c_size_t, c_char_p),
    gmine_table_report=(c_char_p, c_void_p, c_char_p),
    gmine_table_report_key=(c_char_p, c_void_p, c_size_t),
    gmine_table_free=(None, c_void_p),
)

_libc = _declare(
    ctypes.CDLL(None),
    open_memstream=(c_void_p, _out, POINTER(c_size_t)),
    fclose=(c_int, c_void_p),
    free=(None, c_void_p),
)


def c_text(text: str) -> bytes:
    """Bytes of a file name that are not UTF-8 come back as they were."""
    if "\0" in text:
        raise ArgumentError(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


def c_strings(texts: Sequence[str]) -> ctypes.Array[c_char_p]:
    """An array that ends in NULL."""
    return (c_char_p * (len(texts) + 1))(*map(c_text, texts))


def written_text(write: Callable[[int], int]) -> str:
    """What `write` puts into a C stream. The stream is in memory, so nothing else can make it fail."""
    start, length = c_void_p(), c_size_t()
    stream = _libc.open_memstream(start, length)
    if not stream:
        raise MemoryError
    try:
        try:
            failed = write(stream)
        finally:
            _libc.fclose(stream)
        if failed:
            raise MemoryError
        return ctypes.string_at(start, length.value).decode()
    finally:
        _libc.free(start)
