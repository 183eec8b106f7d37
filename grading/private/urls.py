from django.urls import URLPattern

pages: list[URLPattern] = []
api: list[URLPattern] = []
visitor_pages: list[URLPattern] = []
