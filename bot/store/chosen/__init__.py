"""What a server's admins and members have chosen."""
