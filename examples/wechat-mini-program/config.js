module.exports = {
  /** Your Daykeeper's address, as in DAYKEEPER_PUBLIC_URL. */
  server: "https://day.example.com",
};
