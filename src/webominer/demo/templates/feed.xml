<?xml version="1.0" encoding="UTF-8"?>
{# The shop's catalogue, as a Google Merchant feed with two fields of its own for ratings. #}
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">
<channel>
<title>{{ shop.name }}</title>
{% for listing in shop.listings.values() %}
<item>
  <g:id>{{ listing.sku }}</g:id>
  <g:title>{{ listing.name }}</g:title>
  <g:link>{{ shop.item_url(listing) }}</g:link>
  <g:image_link>{{ shop.url }}images/{{ listing.sku }}.svg</g:image_link>
  <g:product_type>{{ shop.style.headings[listing.item.category] }}</g:product_type>
  <g:brand>{{ listing.item.brand }}</g:brand>
  <g:mpn>{{ listing.item.model }}</g:mpn>
  <g:gtin>{{ listing.item.gtin }}</g:gtin>
  <g:price>{{ listing.regular_price or listing.price }} {{ shop.currency }}</g:price>
  {% if listing.regular_price %}
  <g:sale_price>{{ listing.price }} {{ shop.currency }}</g:sale_price>
  {% endif %}
  <g:availability>{{ "in_stock" if listing.in_stock else "out_of_stock" }}</g:availability>
  <rating>{{ listing.rating }}</rating>
  <review_count>{{ listing.review_count }}</review_count>
</item>
{% endfor %}
</channel>
</rss>
