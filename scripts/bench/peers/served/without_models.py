"""Inkledger with each model replaced by its first answer: all that the server itself costs."""

import sys

from inkledger.cli.serve import serve
from inkledger.serving import jobs


def remembering(predict):
    answers = {}

    def recall(model, items, **options):
        if len(items) not in answers:
            answers[len(items)] = predict(model, items, **options)
        return answers[len(items)]

    return recall


if __name__ == "__main__":
    jobs.read_digits = remembering(jobs.read_digits)
    jobs.predict_with_unknown_share = remembering(jobs.predict_with_unknown_share)
    serve(port=int(sys.argv[1]), workers=1)
