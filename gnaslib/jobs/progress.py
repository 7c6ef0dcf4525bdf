"""Progress with the time left: a bar on a terminal, and plain lines now and then in logs."""

import logging
import sys
import time

from tqdm import tqdm

LINE_SECONDS = 30
log = logging.getLogger("gnas")


class Progress:
    def __init__(self, title: str, total: int, done: int) -> None:
        """`done` were finished before this process began, and do not count towards its rate."""
        self.title, self.total, self.resumed, self.done = title, total, done, done
        self.start = self.reported = time.monotonic()
        self.bar = tqdm(
            desc=title, total=total, initial=done, file=sys.stderr, disable=None, leave=False
        )
        log.info("%s: %s %d of %d", title, "resuming after" if done else "starting at", done, total)

    def update(self, done: int, note: str = "") -> None:
        if done == self.done:
            return
        self.bar.set_postfix_str(note, refresh=False)
        self.bar.update(done - self.done)
        self.done, now = done, time.monotonic()
        if done == self.total:
            self.bar.close()
        if now - self.reported >= LINE_SECONDS or done == self.total:
            self.reported = now
            left = (now - self.start) / (done - self.resumed) * (self.total - done)
            status = f"{done} of {self.total}, {tqdm.format_interval(left)} left"
            log.info("%s: %s", self.title, ", ".join(filter(None, (status, note))))
