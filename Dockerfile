FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm run build && npm pack --ignore-scripts --pack-destination /tmp

FROM node:24-slim
RUN --mount=from=build,source=/tmp,target=/packed npm install --global /packed/trading-floor-*.tgz \
  && npm cache clean --force \
  && install -d -o node -g node -m 700 /data
USER node
ENV FLOOR_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["trading-floor"]
CMD ["start", "--host", "0.0.0.0"]
