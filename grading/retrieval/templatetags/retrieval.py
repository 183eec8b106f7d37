from django import template

from grading.retrieval.exports import between, figure, seconds

register = template.Library()
for each in (figure, between, seconds):
    register.filter(each)
