from django import template

from catalog_review.catalog.shelves import shelf_place

register = template.Library()

register.filter("shelf", shelf_place)
