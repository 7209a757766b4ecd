#!/bin/sh
# Runs the bot, and waits five minutes before it reports a failure. Docker restarts a container
# within a minute, and Discord resets the token of a bot that logs in 1,000 times in a day.

babble run &
bot=$!
trap 'kill "$bot"; wait "$bot"; exit $?' TERM INT
wait "$bot" && exit

trap 'exit 1' TERM INT
echo "Waiting five minutes before the next try. Restart the container to try now." >&2
sleep 300 &
wait $!
exit 1
