# Any base with Python 3.11 or later, and its venv module, will do.
ARG BASE=python:3.13-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements/runtime.txt ./
RUN python3 -m venv /opt/inkledger/venv \
    && /opt/inkledger/venv/bin/pip install --quiet --requirement runtime.txt
COPY pyproject.toml README.md LICENSE ./
COPY app app
# Bake in the models, the compiled kernels and the font list, readable under any user id.
ENV INKLEDGER_CACHE=/opt/inkledger/built-in \
    NUMBA_CACHE_DIR=/opt/inkledger/caches/numba \
    MPLCONFIGDIR=/opt/inkledger/caches/matplotlib
RUN /opt/inkledger/venv/bin/pip install --quiet --no-deps . \
    && /opt/inkledger/venv/bin/inkledger prepare \
    && /opt/inkledger/venv/bin/python -c "import matplotlib.font_manager" \
    && /opt/inkledger/venv/bin/pip uninstall --quiet --yes pip \
    && chmod -R a+rX /opt/inkledger

FROM ${BASE}
LABEL org.opencontainers.image.title="Inkledger" \
      org.opencontainers.image.description="Reads handwritten digits and labels school budget lines."
COPY --from=build /opt/inkledger /opt/inkledger
COPY deploy/image/ /usr/local/bin/
RUN chmod 755 /usr/local/bin/inkledger /usr/local/bin/inkledger-health \
    && install -d -o 10001 -g 10001 /models
ENV INKLEDGER_HOST=0.0.0.0 \
    INKLEDGER_PORT=8000 \
    INKLEDGER_MODELS=/models \
    INKLEDGER_CACHE=/opt/inkledger/built-in
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["inkledger-health"]
ENTRYPOINT ["inkledger"]
CMD ["serve"]
