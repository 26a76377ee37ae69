// Stands in for thread-stream, which pino loads for transports. We use none, and it cannot be bundled.
export {};
