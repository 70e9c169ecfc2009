import orjson
import uvloop
from mlserver import MLModel, MLServer, ModelSettings, Settings
from mlserver.codecs import NumpyCodec
from mlserver.types import InferenceResponse

from .models import BATCH_SIZE, BATCH_WAIT, PORT, Models

models = Models()


class Model(MLModel):
    async def predict(self, payload):
        tensor = payload.inputs[0]
        if self.name == "digits":
            probabilities = models.digit_probabilities(NumpyCodec.decode_input(tensor))
        else:
            probabilities = models.row_probabilities([orjson.loads(row) for row in tensor.data])
        output = NumpyCodec.encode_output("probabilities", probabilities)
        return InferenceResponse(model_name=self.name, outputs=[output])


async def serve():
    settings = Settings(
        host="127.0.0.1",
        http_port=PORT,
        grpc_port=0,
        # With one core, a separate inference process would only cost time.
        parallel_workers=0,
        metrics_endpoint=None,
        gzip_enabled=False,
        debug=False,
    )
    batching = {"max_batch_size": BATCH_SIZE, "max_batch_time": BATCH_WAIT}
    await MLServer(settings).start(
        [
            ModelSettings(name=name, implementation=Model, **batching)
            for name in ("digits", "budget")
        ]
    )


if __name__ == "__main__":
    uvloop.run(serve())
