"""A hall of several PCs: each publishes its tables over MQTT, and any of them shows them all."""
