"""Chat apps, behind the one interface in `channel`."""

from ...settings import Settings
from .channel import Channel


def configured_channels(settings: Settings) -> dict[str, Channel]:
    """By name. Only those that are set up are imported, and none connects yet."""
    found: list[Channel] = []
    if settings.telegram_token:
        from .telegram import Telegram

        found.append(Telegram(settings))
    if settings.feishu_app_id:
        from .feishu import Feishu

        found.append(Feishu(settings))
    if settings.onebot_url:
        from .onebot import OneBot

        found.append(OneBot(settings))
    if settings.wechat_app_id:
        from .wechat import WeChat

        found.append(WeChat(settings))
    return {each.name: each for each in found}
