"""zlib's format and checksum at several times its speed, for indexing. Readers keep to zlib, which loads sooner."""

__all__ = ["compress", "crc32", "decompress", "error"]

try:
    from isal.isal_zlib import compress, crc32, decompress, error
except ImportError:  # it has no wheel for some processors
    from zlib import compress, crc32, decompress, error  # type: ignore[assignment]
