"""The paths of the links that let someone in. A secret goes after the #, which a browser sends to no server or log."""


def sign_in_path(secret: str) -> str:
    return f"/sign-in/link#{secret}"


def invitation_path(secret: str) -> str:
    return f"/sign-in/join#{secret}"
