"""TLS and mutual TLS, for servers and clients alike."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import grpc

from tailorbird.errors import Reason, TailorbirdError

_YES = ("1", "true", "t", "yes", "y", "on")


@dataclass(frozen=True)
class Tls:
    """PEM files. `Tls()` is a client that trusts the public authorities."""

    # Who signs the other side's certificate.
    authority: Path | str | None = None
    # This side's own. A client needs them only for mutual TLS.
    certificate: Path | str | None = None
    key: Path | str | None = None
    # Whether a server demands a certificate of its clients.
    mutual: bool = False

    @classmethod
    def from_environment(cls) -> Self | None:
        """A client's TLS, which is on once any of its settings is."""
        files = [
            os.environ.get(f"TAILORBIRD_TLS_{name}") or None
            for name in ("AUTHORITY", "CERTIFICATE", "KEY")
        ]
        switches = [os.environ.get(f"TAILORBIRD_{name}", "") for name in ("TLS", "TLS_MUTUAL")]
        is_on = any(files) or any(switch.lower() in _YES for switch in switches)
        return cls(files[0], files[1], files[2]) if is_on else None

    def channel_credentials(self) -> grpc.ChannelCredentials:
        return grpc.ssl_channel_credentials(*self._read())

    def server_credentials(self) -> grpc.ServerCredentials:
        authority, key, certificate = self._read()
        if not (key and certificate):
            message = "A server with TLS needs TAILORBIRD_TLS_CERTIFICATE and TAILORBIRD_TLS_KEY."
            raise TailorbirdError(Reason.BAD_SETTING, message)
        if self.mutual and not authority:
            message = "TAILORBIRD_TLS_MUTUAL needs TAILORBIRD_TLS_AUTHORITY, to check clients by."
            raise TailorbirdError(Reason.BAD_SETTING, message)
        clients_authority = authority if self.mutual else None
        return grpc.ssl_server_credentials([(key, certificate)], clients_authority, self.mutual)

    def _read(self) -> tuple[bytes | None, bytes | None, bytes | None]:
        """The files are checked first, as gRPC would say only that it cannot listen or connect."""
        import ssl

        if bool(self.certificate) != bool(self.key):
            message = "Set TAILORBIRD_TLS_CERTIFICATE and TAILORBIRD_TLS_KEY together."
            raise TailorbirdError(Reason.BAD_SETTING, message)
        trial = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            fault = "TAILORBIRD_TLS_AUTHORITY must be a readable PEM file of certificates."
            if self.authority:
                trial.load_verify_locations(self.authority)
            fault = (
                "TAILORBIRD_TLS_CERTIFICATE and TAILORBIRD_TLS_KEY must be readable PEM files "
                "that belong together, with no password."
            )
            if self.certificate:
                trial.load_cert_chain(self.certificate, self.key, password="")
        except OSError:
            raise TailorbirdError(Reason.BAD_SETTING, fault) from None
        return _content(self.authority), _content(self.key), _content(self.certificate)


def _content(path: Path | str | None) -> bytes | None:
    return Path(path).read_bytes() if path else None
