"""From a draft to its event, to messages in the outbox, and on to an adapter."""
