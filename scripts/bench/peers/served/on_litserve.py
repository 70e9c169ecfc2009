from itertools import islice

import litserve

from .models import BATCH_SIZE, BATCH_WAIT, PORT, Models


class Api(litserve.LitAPI):
    """One worker for both models: an idle second one would poll its queue on the same core."""

    def setup(self, device):
        self.models = Models()

    def predict(self, request):
        if self.max_batch_size == 1:
            return self.answer([request])[0]
        return self.answer(request)

    def answer(self, requests):
        key = "images" if "images" in requests[0] else "rows"
        predict = self.models.read_digits if key == "images" else self.models.label_rows
        answers = iter(predict([item for request in requests for item in request[key]]))
        return [{"predictions": list(islice(answers, len(request[key])))} for request in requests]


if __name__ == "__main__":
    api = Api(max_batch_size=BATCH_SIZE, batch_timeout=BATCH_WAIT)
    server = litserve.LitServer(api, accelerator="cpu", timeout=False, fast_queue=True)
    server.run(host="127.0.0.1", port=PORT, log_level="warning", generate_client_file=False)
