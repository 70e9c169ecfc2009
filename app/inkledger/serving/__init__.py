"""Running the models for many clients: queues, batching, reloading and metrics."""
