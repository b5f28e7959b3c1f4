"""A throwaway certificate authority, and certificates from it for 127.0.0.1."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class Issued(NamedTuple):
    certificate: Path
    key: Path


class Authority:
    def __init__(self, directory, name="authority", key_usage=True):
        self._directory, self._name = directory, name
        self._key = ec.generate_private_key(ec.SECP256R1())
        signs_certificates = x509.KeyUsage(*[False] * 5, True, True, False, False)
        extensions = [x509.BasicConstraints(True, None)]
        if key_usage:
            extensions.append(signs_certificates)
        self.certificate = self._write(name, self._key, extensions, critical=True).certificate

    def issue(self, name):
        extensions = (
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()),
        )
        return self._write(name, ec.generate_private_key(ec.SECP256R1()), extensions, False)

    def _write(self, name, key, extensions, critical):
        today, day = datetime.now(UTC), timedelta(days=1)
        draft = x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string(f"CN={self._name}"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=today - day,
            not_valid_after=today + day,
        ).add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        for extension in extensions:
            draft = draft.add_extension(extension, critical)
        issued = Issued(self._directory / f"{name}.crt", self._directory / f"{name}.key")
        signed = draft.sign(self._key, hashes.SHA256())
        issued.certificate.write_bytes(signed.public_bytes(Encoding.PEM))
        issued.key.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        return issued


def handshake(client_context, issued, host):
    """Shake hands, in memory, with a server that has this certificate."""
    server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server_context.load_cert_chain(*issued)
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = client_context.wrap_bio(down, up, server_hostname=host)
    server = server_context.wrap_bio(up, down, server_side=True)
    for side in (client, server):
        with suppress(ssl.SSLWantReadError):
            side.do_handshake()
    client.do_handshake()
