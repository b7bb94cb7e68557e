"""A question's fingerprint, which recognises it in a later interview and holds no text.

It is a hash of where the question came from, and then a SimHash of its words: each bit is the
majority of that bit over the words' hashes, so a rewording changes few of them.
"""

from hashlib import blake2b

import numpy as np

from tailorbird_common.language.words import content_stems

_SOURCE_BYTES = 8
_WORDING_BYTES = 32
# Unrelated questions differ in half their bits, give or take 0.03.
_MOST_DIFFERING = 0.28


def source_fingerprint(stock_id: str, subject: str) -> bytes:
    return _hash(f"{stock_id}\n{subject}", _SOURCE_BYTES)


def wording_fingerprint(text: str) -> bytes:
    hashes = b"".join(_hash(word, _WORDING_BYTES) for word in set(content_stems(text)) or {text})
    bits = np.unpackbits(np.frombuffer(hashes, np.uint8)).reshape(-1, _WORDING_BYTES * 8)
    return np.packbits(bits.mean(axis=0) > 1 / 2).tobytes()


def source_of(fingerprint: bytes) -> bytes:
    return fingerprint[:_SOURCE_BYTES]


def is_worded_alike(fingerprint: bytes, other: bytes) -> bool:
    differing = int.from_bytes(fingerprint[-_WORDING_BYTES:]) ^ int.from_bytes(
        other[-_WORDING_BYTES:]
    )
    return differing.bit_count() <= _MOST_DIFFERING * _WORDING_BYTES * 8


def _hash(text: str, size: int) -> bytes:
    return blake2b(text.encode(), digest_size=size).digest()
