"""The ASGI application that uvicorn serves."""

import gc

from crawl_site import wsgi  # Calls django.setup(), which the next import needs.
from crawl_site.server.gateway import Gateway

application = Gateway(wsgi.application)
# Everything loaded so far is permanent, and scanning it costs each full collection 50 ms.
gc.freeze()
gc.set_threshold(2000)  # The default, which the command raises during start-up.
