import hmac

from fliplog.protocol.signatures import sign


def test_a_signature_is_the_standard_hmac_for_a_key_of_any_length():
    for key in ["k" * length for length in range(140)] + ["é" * 32, "é" * 33]:
        for value in (b"", b"{}" * 100):
            standard = hmac.new(key.encode(), b"fliplog.turn\n" + value, "sha256").hexdigest()
            assert sign(key, "turn", value) == f"v1={standard}"
