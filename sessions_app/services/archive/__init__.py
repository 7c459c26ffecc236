"""The serializer of campaign files and of the trash. `schema` declares what it covers."""
