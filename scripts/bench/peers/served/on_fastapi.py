import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from .models import PORT, Models


class Images(BaseModel):
    images: list[list[int]]


class Rows(BaseModel):
    rows: list[dict[str, str | float]]


app = FastAPI()
models = Models()


# With one core, a hop to the thread pool would only cost time.
@app.post("/digits")
async def digits(request: Images) -> list[dict]:
    return models.read_digits(request.images)


@app.post("/budget")
async def budget(request: Rows) -> list[dict]:
    return models.label_rows(request.rows)


if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=PORT, access_log=False)
