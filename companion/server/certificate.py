"""The self-signed certificate without which a phone's browser won't open its camera."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.folder import write_private

# Apple's systems refuse a server certificate that lasts over 825 days.
LIFETIME = timedelta(days=800)
CLOCK_SLACK = timedelta(days=2)


def ensure_certificate(file: Path, address: str) -> None:
    """Keep a key and certificate for the address in the file.

    A good one is left alone, because phones warn again about each new certificate.
    """
    if not _serves(file, address):
        write_private(file, _key_and_certificate(address))


def _serves(file: Path, address: str) -> bool:
    try:
        content = file.read_bytes()
        key = serialization.load_pem_private_key(content, password=None)
        certificate = x509.load_pem_x509_certificate(content)
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, TypeError, x509.ExtensionNotFound):
        return False
    return (
        key.public_key() == certificate.public_key()
        and ip_address(address) in names.get_values_for_type(x509.IPAddress)
        and datetime.now(UTC) + CLOCK_SLACK < certificate.not_valid_after_utc
    )


def _key_and_certificate(address: str) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Tilesight")])
    start = datetime.now(UTC) - CLOCK_SLACK
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)
