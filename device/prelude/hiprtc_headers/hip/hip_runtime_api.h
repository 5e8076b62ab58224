// hipRTC has this built in.
