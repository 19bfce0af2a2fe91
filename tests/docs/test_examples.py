"""The `>>>` examples in the API reference are true."""
