"""Which files matter for this task?"""
