"""Names and seeds that are the same in every process and on every machine."""

import hashlib
import json


def digest(*values: object) -> str:
    """Twelve hex digits that identify JSON-like values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def derive_seed(*values: object) -> int:
    return int(digest(*values)[:8], 16)
