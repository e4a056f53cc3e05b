like: tsx
