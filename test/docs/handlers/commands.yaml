handlers:
  Thumbnails:
    command: python3 -m awslambdaric thumbnails.handler
    directory: orders
  Billing:
    environment:
      LOG_LEVEL: debug
