"""Hold a shop's lease until killed."""

import signal
import sys

from webominer.warehouse import Warehouse
from webominer.warehouse.database.leases import lease
from webominer.warehouse.shops import find_shop

with Warehouse.open(sys.argv[1]) as warehouse:
    with warehouse.read() as connection:
        shop = find_shop(connection, sys.argv[2])
    with lease(warehouse, shop):
        print("held", flush=True)
        signal.pause()
