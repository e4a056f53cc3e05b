summary: Encode or decode base32.
like: base64
