like: jest
