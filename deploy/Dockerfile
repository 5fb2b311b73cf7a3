# From the repository's root:
#   docker build -f deploy/Dockerfile -t nativelike:0.1.0 .
#   docker build -f deploy/Dockerfile -t nativelike:0.1.0-gpu --build-arg VARIANT=gpu .

# Any Debian image with Python 3.11 or later, its headers and venv.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE} AS build
ARG VARIANT=cpu
# Where PyTorch comes from. Default: its own index for the CPU build, and PyPI for the CUDA one.
ARG TORCH_INDEX=
ENV PATH=/opt/nativelike/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY pyproject.toml constraints.txt ./
RUN case "$VARIANT" in \
        cpu) index="${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" ;; \
        gpu) index="$TORCH_INDEX" ;; \
        *) echo "VARIANT must be cpu or gpu" >&2; exit 1 ;; \
    esac \
    && python3 -m venv /opt/nativelike \
    && pip install --constraint constraints.txt --no-deps ${index:+--index-url "$index"} torch \
    && python -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
e = p["optional-dependencies"]; print(*p["dependencies"], *e["discord"], *e["slack"], *e["matrix"], sep="\n")' \
        > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt
COPY . .
# Apart from its libraries, so that a new release is a small layer to push and pull.
RUN pip install --no-deps --ignore-installed --root /project .

FROM ${BASE}
ARG VARIANT=cpu
# Triton compiles its launcher at run time. The CUDA libraries come with PyTorch, and the driver from the host.
RUN if [ "$VARIANT" = gpu ]; then \
        apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev && rm -rf /var/lib/apt/lists/*; \
    fi \
    && useradd --uid 10001 --user-group --home-dir /tmp --no-create-home nativelike
COPY --from=build /opt/nativelike /opt/nativelike
COPY --from=build /project /
# /tmp is all that is written to. USER spares PyTorch a look-up that fails under an id that /etc/passwd lacks.
ENV PATH=/opt/nativelike/bin:$PATH HOME=/tmp USER=nativelike NUMBA_CACHE_DIR=/tmp/numba PYTHONUNBUFFERED=1 \
    NATIVELIKE_SERVER_HOST=0.0.0.0 NATIVELIKE_SERVER_PORT=8000 \
    NATIVELIKE_METRICS_HOST=0.0.0.0 NATIVELIKE_METRICS_PORT=9464
# Where GKE mounts the GPU's driver. Elsewhere the folder is absent, and this does nothing.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 10001:10001
WORKDIR /tmp
EXPOSE 8000 9464
ENTRYPOINT ["nativelike"]
CMD ["run"]
