"""Says why a certificate was not trusted, where the fault lies with this Python and not with the server."""

import os
import ssl
import sys


def untrusted_cause() -> str:
    """python.org's build for macOS trusts no one until a script that comes with it has been run."""
    trusted = ssl.get_default_verify_paths()
    if sys.platform == "darwin" and not trusted.cafile and not (trusted.capath and os.listdir(trusted.capath)):
        script = "/Applications/Python {}.{}/Install Certificates.command".format(*sys.version_info)
        return f"this Python trusts no certificates yet; run “{script}” once"
    return "its TLS certificate is not trusted"
