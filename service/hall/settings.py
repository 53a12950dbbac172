"""The `[mqtt]` section of the configuration file."""

import socket
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError

from referee.errors import InputError

PLAIN_PORT, TLS_PORT = 1883, 8883


class MqttSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    host: str = Field(pattern=r"^([\w.-]+|[0-9A-Fa-f:]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*)$")
    port: int | None = Field(default=None, ge=1, le=65535)
    name: str = Field(default_factory=socket.gethostname, min_length=1, max_length=60)  # this PC's, in the hall
    topic: str = Field(default="cueref", pattern=r"^[\w .-]+(/[\w .-]+)*$", max_length=200)
    username: str | None = None
    password: SecretStr | None = None
    tls: bool = False
    ca_file: Path | None = None

    @property
    def uses_tls(self) -> bool:
        return self.tls or self.ca_file is not None

    @property
    def address(self) -> tuple[str, int]:
        return self.host, self.port or (TLS_PORT if self.uses_tls else PLAIN_PORT)


_CURES = {
    "host": 'give the broker\'s name or address alone, such as host = "192.168.1.20", and its port as port',
    "topic": 'use letters, digits and slashes, such as topic = "club/cueref"',
}


def read_settings(section: dict[str, Any]) -> MqttSettings:
    try:
        settings = MqttSettings.model_validate(section)
    except ValidationError as error:
        problem = next((one for one in error.errors() if one["type"] == "extra_forbidden"), error.errors()[0])
        key = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            raise InputError(f"[mqtt] has no setting {key}: use {', '.join(MqttSettings.model_fields)}.") from None
        raise InputError(f"[mqtt] needs a valid {key}: {_CURES.get(key, problem['msg'].lower())}.") from None
    if settings.password is not None and settings.username is None:
        raise InputError("[mqtt] has a password and no username: add one.")
    return settings
