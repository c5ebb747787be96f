handlers:
  Thumbnails:
    command: python3 -m awslambdaric thumbnails.handler
    directory: orders
  Billing:
    environment:
      LOG_LEVEL: debug
      CDK_SAFE_QUEUES_ALLOW_HOSTS: prices.s3.amazonaws.com
