from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import webominer
from webominer import Product


def probability(left, right):
    a, b = (Product(name=side) if isinstance(side, str) else Product(**side) for side in (left, right))
    forwards = webominer.match_probability(a, b)
    assert forwards == pytest.approx(webominer.match_probability(b, a))
    return forwards


SAME = [
    ('Samsung S24C310 24" IPS Monitor', "SAMSUNG 24-inch S24C310 Full HD IPS monitor, black"),
    ('Dell P2422H 23.8" Monitor', "Dell P2422H Monitor 24 Zoll"),
    ("Samsung S17A310 Monitor 43 cm", 'Samsung 17" Monitor S17A310'),
    ("Apple iPhone 15 128GB Black", "Apple iPhone 15 (128 GB) - Schwarz"),
    ("Sony WH-1000XM5 Wireless Headphones", "Sony WH1000XM5 Noise Cancelling Wireless Headphones with Case"),
    ("Crucial MX500 1TB SATA SSD", "Crucial MX500 SSD 1000 GB SATA"),
    ("Lavazza Qualità Oro Coffee Beans 1 kg", "Lavazza Qualita Oro coffee beans 1000g"),
    ("Coca-Cola Zero 6 x 330 ml", "Coca Cola Zero 330ml, pack of 6"),
    ("Logitech MX Master 3S Wireless Mouse", "Logitech MX Master 3S"),
    ("Samsung Galaxy S24+ 256GB", "Samsung Galaxy S24 Plus 256 GB"),
    ("Dyson V15 Detect Cordless Vacuum", "Dyson V15 Detect Cordless Stick Vacuum Cleaner"),
    ("Apple AirPods Pro (2nd generation)", "Apple AirPods Pro 2"),
    ("Sony PlayStation 5", "Sony PlayStation 5 Standard Edition"),
    ("Sony PlayStation 5 Digital Edition", "Sony PlayStation 5 Digital"),
    ("Elden Ring Collector's Edition", "Elden Ring - Collectors Edition (PS5)"),
    ("Canon EOS R6 Camera", "Canon EOS R6 Digital Camera"),
    ("Canon EOS R6 Mark II", "Canon EOS R6 II"),
    ("Nikon Z6 II Body", "Nikon Z6II Body"),
    ("Canon EOS 90D Body", "Canon EOS 90 D Body"),
    ("Apple iPad 10 64GB", "Apple iPad 10th Generation 64GB"),
    ("Casio F-91W Watch", "Casio F-91W Sport Watch"),
    ("JBL Tune Headphones", "JBL Tune Active Noise Cancelling Headphones"),
    ("Barilla Gluten-Free Penne 400g", "Barilla Penne Gluten Free 400g"),
    ("Seagate ST4000DM004 4TB Hard Drive", "Seagate ST4000DM004 Hard Drive, 256MB Cache"),
    ("Art Explosion 600 000 Images", "Art Explosion 600000 Images"),
    ("파이퍼 하이직 레어", "파이퍼 하이직 레어"),
    ({"name": "Kettle", "gtin": "036000291452"}, {"name": "Wasserkocher 1,7 l", "gtin": "0036000291452"}),
    ({"name": "Office screen", "brand": "Acer", "mpn": "UM.QV7-A01"}, {"name": "Acer Bildschirm", "mpn": "umqv7a01"}),
]

APART = [
    ("Apple iPhone 15 128GB Black", "Apple iPhone 15 256GB Black"),
    ("Samsung Galaxy SM-S921B 8GB/128GB", "Samsung Galaxy SM-S921B 8GB/256GB"),
    ('Samsung Odyssey G3 24" Gaming Monitor', 'Samsung Odyssey G3 27" Gaming Monitor'),
    ("Samsung Odyssey G3 Monitor 61 cm", "Samsung Odyssey G3 Monitor 27-inch"),
    ("Apple Watch Series 9 41mm", "Apple Watch Series 9 45mm"),
    ("Philips Hue White E27 Bulb", "Philips Hue White E27 Bulb 2-Pack"),
    ("Philips Hue White E27 Bulb (2 Pack)", "Philips Hue White E27 Bulb, pack of 4"),
    ("Philips Hue White E27 Bulb", "2x Philips Hue White E27 Bulb"),
    ("Apple iPhone 15 128GB", "Apple iPhone 15 128GB (Renewed)"),
    ("Apple iPhone 15 128GB", {"name": "Apple iPhone 15 128GB", "condition": "refurbished"}),
    ("Apple iPhone 15 128GB", "Case for Apple iPhone 15"),
    ("Apple iPhone 15", "Apple iPhone 15 Silicone Case"),
    ("Samsung Galaxy S24 128GB", "Hülle für Samsung Galaxy S24"),
    ("Spigen Case for Google Pixel 8", "Spigen Case for Google Pixel 8 Pro"),
    ("Apple iPhone 15 128GB", "Apple iPhone 15 Pro 128GB"),
    ("Apple iPhone 14 128GB", "Apple iPhone 15 128GB"),
    ("Samsung Galaxy S24 256GB", "Samsung Galaxy S24+ 256GB"),
    ("Sony WH-1000XM4 Headphones", "Sony WH-1000XM5 Headphones"),
    ("Sony WH-1000XM5 Headphones Black", "Sony WH-1000XM5 Headphones Silver"),
    ("Nike Pegasus 40 Men's Running Shoes", "Nike Pegasus 40 Women's Running Shoes"),
    ("Lavazza Oro Coffee Beans 500 g", "Lavazza Oro Coffee Beans 1 kg"),
    ("Château Margaux 2015", "Château Margaux 2016"),
    ('Samsung S24C310 24" Monitor', 'LG 24MP400 24" Monitor'),
    ({"name": "Kettle", "gtin": "4006381333931"}, {"name": "Kettle", "gtin": "4006381333948"}),
    ({"name": "Kettle", "gtin": "0000000000000"}, {"name": "Toaster", "gtin": "0000000000000"}),
    ({"name": "Kettle", "gtin": "4006381333931"}, {"name": "Kettle, used", "gtin": "4006381333931"}),
    (
        {"name": "Bulb", "gtin": "4006381333931", "price": Decimal(10)},
        {"name": "Bulb 2-pack", "gtin": "4006381333931", "price": Decimal(19)},
    ),
    ({"name": "Drill", "brand": "Bosch", "mpn": "1200"}, {"name": "Toaster", "brand": "Tefal", "mpn": "1200"}),
    ({"name": "USB-C cable 1 m", "brand": "Anker"}, {"name": "USB-C cable 1 m", "brand": "Belkin"}),
    ("Samsung Galaxy S24", "Samsung Galaxy S24 Case - Clear"),
    ("Sony WH-1000XM5 Headphones", "Ear Pads for Sony WH-1000XM5 Headphones"),
    ("Protective Case for Acme Nova 5", "Case for Acme Nova 4 Pro"),
    ("Dell P2422H Monitor", "Dell P2422HE Monitor"),
    ("Intel Core i5-13600K", "Intel Core i5-13600KF"),
    ("Canon EOS 5D Mark III", "Canon EOS 5D Mark IV DSLR Camera"),
    ("Hanes T-Shirt Size M", "Hanes T-Shirt Size L"),
    ("Lodge 12 inch Cast Iron Skillet", "Victoria 12 inch Cast Iron Skillet"),
    ("Pantene Repair Shampoo 400ml", "Pantene Repair Conditioner 400ml"),
    ("", ""),
]

EDITIONS = [
    ("PlayStation 5", "PlayStation 5 Digital Edition"),
    ("Sony PlayStation 5 Console", "Sony PlayStation 5 Console Digital Edition"),
    ("Elden Ring PS5", "Elden Ring Collector's Edition PS5"),
    ("iPhone 15", "iPhone 15 Plus"),
    ("Sony PlayStation 5", "Sony PlayStation 5 Slim"),
    ("Samsung T7 1TB Portable SSD", "Samsung T7 Shield 1TB Portable SSD"),
    ("Logitech G915 Keyboard", "Logitech G915 TKL Keyboard"),
    ("Google Pixel 8 128GB", "Google Pixel 8a 128GB"),
    ("Garmin Fenix 7S GPS Watch", "Garmin Fenix 7X GPS Watch"),
    ("Nikon Z6 Body", "Nikon Z6II Body"),
    ("Xbox Series X 1TB Console", "Xbox Series S 1TB Console"),
    ("Nintendo Switch", "Nintendo Switch 2"),
    ("Sonos Beam", "Sonos Beam Gen 2"),
    ("Sony RX100 Camera", "Sony RX100 Mark VII Camera"),
    ("Nintendo Switch 2 Console", "Nintendo Switch 2 Console Mario Kart World Bundle"),
    ("Lurpak Salted Butter 250g", "Lurpak Unsalted Butter 250g"),
    ("Barilla Penne Rigate 500g", "Barilla Gluten-Free Penne Rigate 500g"),
]


@pytest.mark.parametrize(("left", "right"), SAME)
def test_one_product_under_two_names_matches(left, right):
    assert probability(left, right) >= 0.5


@pytest.mark.parametrize(("left", "right"), APART + EDITIONS)
def test_variants_and_other_products_stay_apart(left, right):
    assert probability(left, right) < 0.5


@given(st.text(), st.text(alphabet='0123456789 x.,-"gbinpack'))
def test_any_two_names_give_a_probability(left, right):
    assert 0 <= probability(left, right) <= 1
