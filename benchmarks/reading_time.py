"""Show that reading a message, with its amounts and times, takes time in proportion to its length.

    python benchmarks/reading_time.py

Each text is repeated to several lengths. Exits with 1 if a character costs over twice as much in the longest as in
the shortest.
"""

import sys
import time
from datetime import UTC, datetime

from daykeeper.language.reader import Situation, read_message

NOW = datetime(2027, 3, 10, 12, 30, tzinfo=UTC)
LENGTHS = (500, 1000, 2000, 4000)
MOST_GROWTH = 2.0
TEXTS = {
    "Chinese chat": "中午吃面花了18块5，下周二下午三点半提醒我去取药。",
    "English chat": "Spent $14.20 on a sandwich, and ping me next Tuesday at 3:30pm about the visa. ",
    "one long number": "9",
    "many numbers": "1 ",
    "numerals": "三千五百",
    "number words": "twenty one hundred and ",
    "separators": "1,1.1:1/1-",
    "brackets": "((((1+",
    "months": "march 3 ",
    "weekdays": "周一、",
    "clocks": "3点到",
    "ranges": "from 3 to 5pm on monday to ",
    "offsets": "2 days after the day before ",
    "repetition": "every monday at 9 and ",
    "lengths": "1小时",
    "lunar dates": "农历八月十五",
    "entries": "tea 3, ",
    "triggers": "提醒我",
    "openers": "remember that oh ",
    "deletions": "删掉，",
    "working days": "399个工作日后",
}


def seconds(text: str) -> float:
    """Processor time, the better of two runs, so that loading data and other work on the machine count for little."""
    runs = []
    for _ in range(2):
        started = time.process_time()
        read_message(text, Situation(NOW))
        runs.append(time.process_time() - started)
    return min(runs)


def main() -> int:
    print(f"{'ms for':16}", *(f"{length:>7}" for length in LENGTHS), " growth per character")
    worst = 0.0
    for name, unit in TEXTS.items():
        took = [seconds((unit * length)[:length]) for length in LENGTHS]
        growth = (took[-1] / LENGTHS[-1]) / (took[0] / LENGTHS[0])
        worst = max(worst, growth)
        print(f"{name:16}", *(f"{each * 1000:7.1f}" for each in took), f" {growth:.2f}", flush=True)
    for name in ("Chinese chat", "English chat"):
        print(f"{name}, one message of {len(TEXTS[name])} characters: {seconds(TEXTS[name]) * 1000:.2f} ms")
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
