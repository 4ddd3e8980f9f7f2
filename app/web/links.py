"""The paths of the links that let someone in. A secret goes after the #, which a browser sends to no server or log."""

import segno


def sign_in_path(secret: str) -> str:
    return f"/sign-in/link#{secret}"


def reset_path(secret: str) -> str:
    return f"/sign-in/reset#{secret}"


def invitation_path(secret: str) -> str:
    return f"/sign-in/join#{secret}"


def qr_code(url: str) -> str:
    """A picture of it, as a data: URL. It is black on white in any theme, since not every camera reads the reverse."""
    return segno.make_qr(url).svg_data_uri(light="white", omitsize=True)
