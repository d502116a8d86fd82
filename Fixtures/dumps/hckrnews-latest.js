var entries = [{"id":"11","link_text":"Café, \"quoted\"","link":"https://a.example/x","submitter":"user_ash","date":1715615000,"time":"1715610600","points":1200,"comments":1,"homepage":false}];
