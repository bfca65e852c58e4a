"""Opens a file for reading without getting in the way of its owner.

On Windows, a file that `open` holds can be neither renamed nor deleted, so watching an agent would make it fail.
"""

import os
import sys

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

    _GENERIC_READ = 0x80000000
    _SHARE_READ_WRITE_DELETE = 7
    _OPEN_EXISTING = 3
    _INVALID_HANDLE = HANDLE(-1).value

    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.argtypes = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)
    _create_file.restype = HANDLE

    def open_to_read(path: str, *, follow_link: bool = True) -> int:
        """A descriptor that leaves others free to write, rename and delete the file. Links are always followed."""
        if "\0" in path:
            raise ValueError("embedded null character")
        handle = _create_file(path, _GENERIC_READ, _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, 0, None)
        if handle == _INVALID_HANDLE:
            code = ctypes.get_last_error()
            raise OSError(None, ctypes.FormatError(code), path, code)
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
else:

    def open_to_read(path: str, *, follow_link: bool = True) -> int:
        """A descriptor. It does not wait for a writer if the file has become a pipe."""
        return os.open(path, os.O_RDONLY | os.O_NONBLOCK | (0 if follow_link else os.O_NOFOLLOW))
