import errno
import hashlib
import re
import socketserver
import threading
from itertools import takewhile

import av
import pytest

from referee.errors import InputError
from service.live.camera.opening import open_source, why_offline
from service.live.sources import read_source


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("rtsp://admin:p@ss#1/:@cam:554/main", "rtsp://admin:p%40ss%231%2F%3A@cam:554/main"),
        (" RTSP://admin:p%40ss%231%2F%3A@cam:554/main\n", "rtsp://admin:p%40ss%231%2F%3A@cam:554/main"),
        ("rtsp://admin:100%@cam:554/main", "rtsp://admin:100%25@cam:554/main"),
        ("rtsp://admin:1234/ss@cam:554/main", "rtsp://admin:1234%2Fss@cam:554/main"),
        ("rtsp://cam:554/user=admin&password=p@ss", "rtsp://cam:554/user=admin&password=p@ss"),
    ],
)
def test_a_password_is_escaped_for_the_camera_and_never_shown(typed, address):
    source = read_source(typed)
    assert (source.kind, source.address, source.shown) == ("url", address, "rtsp://cam:554/…")
    assert "admin" not in repr(source)


@pytest.mark.parametrize(
    ("typed", "kind"), [("0", "usb"), ("clip.mp4", "file"), (r"C:\clips\a@b.mp4", "file"), ("upload:v_1", "upload")]
)
def test_the_kinds_of_source(typed, kind):
    assert read_source(typed).kind == kind


@pytest.mark.parametrize(
    "typed", ["", "file:///secret", "rtsp:/admin:secret@cam/", "admin:secret@cam/main", "rtsp://admin:secret@:x/"]
)
def test_a_mistyped_url_is_refused_and_not_echoed(typed):
    with pytest.raises(InputError) as refusal:
        read_source(typed)
    assert "secret" not in str(refusal.value)


def test_a_webcam_that_obs_holds_gets_a_plain_message():
    message = why_offline(read_source("0"), OSError(errno.EBUSY, "Device or resource busy"))
    assert "in use by another program, such as OBS" in message
    assert "stream URL" in message


class DigestLogin(socketserver.StreamRequestHandler):
    """RTSP as far as the login, which MediaMTX can't take with a colon in the password. 404 means that it passed."""

    def handle(self):
        def md5(*parts):
            return hashlib.md5(":".join(parts).encode()).hexdigest()

        while request := "".join(line.decode() for line in takewhile(bytes.strip, self.rfile)):
            method, url, _ = request.split(" ", 2)
            proof = md5(md5("ana", "camera", "p@ss#1/:"), "1", md5(method, url))
            status = "404 Not Found" if proof in request else "401 Unauthorized"
            sequence, challenge = re.search(r"CSeq: \d+", request)[0], 'Digest realm="camera", nonce="1"'
            self.wfile.write(f"RTSP/1.0 {status}\r\n{sequence}\r\nWWW-Authenticate: {challenge}\r\n\r\n".encode())


@pytest.mark.parametrize(
    ("password", "outcome"), [("p@ss#1/:", "no stream at that path"), ("p@ss", "refused the user")]
)
def test_an_awkward_password_reaches_an_rtsp_camera_whole(password, outcome):
    with socketserver.TCPServer(("127.0.0.1", 0), DigestLogin) as camera:
        threading.Thread(target=camera.handle_request, daemon=True).start()
        source = read_source(f"rtsp://ana:{password}@127.0.0.1:{camera.server_address[1]}/main")
        with pytest.raises(av.FFmpegError) as refusal:
            open_source(source)
    assert outcome in why_offline(source, refusal.value)
