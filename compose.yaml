services:
  babble:
    build: .
    env_file: .env
    environment:
      BABBLE_DB: /data/babble.db
    volumes:
      - data:/data
    restart: unless-stopped
    # Time to write the queue, even if another program holds the database.
    stop_grace_period: 90s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local

volumes:
  data:
