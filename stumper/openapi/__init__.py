"""The API's schema and its documentation. Only `views` is loaded before somebody asks."""
