"""Li, Bhowmick and Sun (2010): which products will attract the most new ratings next week?"""
